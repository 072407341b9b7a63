@race
Feature: Racing
  As a player
  I want to race rivals over several laps
  So that I can win credits

  Background:
    Given a race of 3 laps on a 3 km circuit
    And these rivals are on the grid
      | driver | lap time |
      | Comet  | 58       |
      | Bolt   | 70       |

  Scenario: Laps are counted
    When the player drives 2 laps
    Then the lap counter shows 2
    And the best lap is under 55 seconds

  @smoke
  Scenario: Winning
    When the player drives to the finish
    Then "Player" wins the race
    And the prize is 1000 credits

  Scenario: A pit stop costs the lead
    When the player drives 2 laps
    And the player makes a pit stop
    And the player drives to the finish
    Then the player is in position 2
    And the results board reads
      """
      1. Comet
      2. Player
      3. Bolt
      """

  Scenario: Out of fuel
    Given the tank holds 0.8 litres of fuel
    When the player drives to the finish
    Then the player has retired from the race
    And the prize is 0 credits
