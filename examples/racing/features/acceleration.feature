@driving
Feature: Acceleration
  As a player
  I want each car to pull away as its figures promise
  So that my choice of car matters

  @smoke
  Scenario: Pulling away
    Given a standard car
    When the driver accelerates for 10 seconds
    Then the speed is above 100 km/h
    And the car has covered at least 150 metres

  Scenario: A sports car reaches 100 km/h quickly
    Given the car has an engine power of 300 kW, a mass of 1400 kg and a drag coefficient of 0.29
    And the car is fitted with slick tyres
    When the driver accelerates to 100 km/h
    Then less than 5 seconds have passed

  Scenario Outline: Power and drag decide the top speed
    Given the car has an engine power of <power> kW, a mass of <mass> kg and a drag coefficient of <drag>
    When the driver accelerates for 180 seconds
    Then the speed is between <low> and <high> km/h

    Examples:
      | power | mass | drag | low | high |
      | 55    | 950  | 0.35 | 170 | 180  |
      | 110   | 1200 | 0.32 | 220 | 235  |
      | 110   | 2100 | 0.45 | 190 | 205  |

  Scenario: The handbrake holds the car
    Given a standard car
    And the handbrake is on
    When the driver accelerates for 3 seconds
    Then the car is standing still
    When the driver releases the handbrake
    And the driver accelerates for 3 seconds
    Then the speed is above 40 km/h

  Scenario: The limiter caps the speed
    Given a standard car
    And the speed limiter is set to 80 km/h
    When the driver accelerates for 30 seconds
    Then the speed is between 79 and 81 km/h
