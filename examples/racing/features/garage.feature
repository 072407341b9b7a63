@garage
Feature: The garage
  As a player
  I want to spend my prize money on the car
  So that I can beat faster rivals

  Rule: Work is paid for at once

    Scenario: Buying a turbo
      Given a standard car
      And the player has 1000 credits
      When the player buys the turbo upgrade
      Then the engine delivers 132 kW
      And the player is left with 200 credits

    Scenario: Repairs are charged by the damage
      Given the player has 500 credits
      And the car is 30 percent damaged
      When the player has the car repaired
      Then the car is undamaged
      And the player is left with 200 credits

    Scenario: An upgrade that is too dear
      Given the player has 1000 credits
      When the player buys the carbon body upgrade
      Then the garage refuses with "Not enough credits"
      And the player is left with 1000 credits

  Rule: An upgrade is fitted once

    Scenario: Buying a second spoiler
      Given the player has 1000 credits
      When the player buys the spoiler upgrade
      And the player buys the spoiler upgrade
      Then the garage refuses with "Already installed"
