@driving
Feature: Braking
  As a player
  I want braking to depend on tyres and weather
  So that I have to plan for corners

  Background:
    Given a standard car

  @smoke
  Scenario: An emergency stop
    Given the car is travelling at 100 km/h
    And the track is dry
    When the driver brakes to a stop
    Then the car is standing still
    And the braking distance is less than 45 metres

  Scenario: Slicks slide in the rain
    Given the car is travelling at 100 km/h
    And the track is wet
    And the car is fitted with slick tyres
    When the driver brakes to a stop
    Then the braking distance is more than 95 metres

  Scenario: Slowing for a corner
    Given the car is travelling at 160 km/h
    When the driver brakes for 2 seconds
    Then the speed is below 100 km/h
    But the speed is above 80 km/h

  Scenario: A crash at full speed
    Given the car is travelling at 180 km/h
    When the car hits the barrier
    Then the car is wrecked
    And the engine is not running
