Feature: Fuel
  As a player
  I want fuel to run down as I drive
  So that pit stops are part of my plan

  Scenario: Driving burns fuel
    Given the tank holds 20 litres of fuel
    When the car is driven flat out for 10 km
    Then 18 litres of fuel are left
    And the low fuel light is off

  Scenario: Running dry
    Given the tank holds 0.5 litres of fuel
    When the car is driven flat out for 10 km
    Then the engine is not running
    And the car is standing still
    And the low fuel light is on

  Scenario: Starting again after refuelling
    Given the tank is empty
    When the crew adds 10 litres of fuel
    And the driver starts the engine
    Then the engine is running
    And 10 litres of fuel are left
