"""Small projects, each with a few written steps and some code that no step calls yet."""

_KETTLE = """
    class Kettle:
        def __init__(self):
            self.cups, self.degrees = 0, 20

        def fill(self, cups):
            self.cups = cups

        def heat(self, degrees):
            self.degrees = degrees

        def pour(self, cups):
            self.cups -= cups

        @property
        def is_boiling(self):
            return self.degrees >= 100
    """
KETTLE = {
    "kettle.py": _KETTLE,
    "features/environment.py": """
        from kettle import Kettle


        def before_scenario(context, scenario):
            context.kettle = Kettle()
        """,
    "features/tea.feature": """
        Feature: Tea
          Scenario: Boiling
            Given the kettle holds 4 cups
            When I heat it to 100 degrees
            Then the kettle has 100 degrees
            And the kettle is boiling
        """,
    "features/steps/tea.py": """
        from behave import given, then, when


        @given("the kettle holds {cups:d} cups")
        def fill(context, cups):
            context.kettle.fill(cups)


        @when("I heat it to {degrees:d} degrees")
        def heat(context, degrees):
            context.kettle.heat(degrees)


        @then("the kettle has {degrees:d} degrees")
        def check_degrees(context, degrees):
            assert context.kettle.degrees == degrees


        @then("the kettle is boiling")
        def check_boiling(context):
            assert context.kettle.is_boiling, "it is not boiling"
        """,
}
KETTLE_PYTEST = {
    "kettle.py": _KETTLE,
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tests/tea.feature": """
        Feature: Tea
          Scenario: Boiling
            Given a kettle
            When I heat it to 100 degrees
        """,
    "tests/test_tea.py": """
        from pytest_bdd import given, parsers, scenarios, when

        from kettle import Kettle

        scenarios(".")


        @given("a kettle", target_fixture="kettle")
        def a_kettle():
            return Kettle()


        @when(parsers.parse("I heat it to {degrees:d} degrees"))
        def heat(kettle, degrees):
            kettle.heat(degrees)
        """,
}
# Cucumber's own jars are not needed to compile against it.
JAVA_API = {
    **{
        f"api/{name}.java": f"package io.cucumber.java.en; public @interface {name} {{ String value(); }}"
        for name in ("Given", "When", "Then")
    },
    "api/PendingException.java": "package io.cucumber.java; public class PendingException extends Error {}",
}
JAVA = {
    "pom.xml": "<project/>",
    "src/test/resources/shop/cart.feature": """
        Feature: Cart
          Scenario: Adding
            When I log in as "ann"
            And I add 2 items to the cart
            Then the cart has a count of 2
        """,
    "src/main/java/shop/Cart.java": """
        package shop;

        public class Cart {
            private int count;
            public void addItems(int items) { count += items; }
            public void removeItems(int items) { count -= items; }
            public int getCount() { return count; }
            public int getTotal() { return count * 3; }
        }
        """,
    "src/test/java/shop/Check.java": """
        package shop;

        class Check {
            static void same(int expected, int actual) { if (expected != actual) throw new AssertionError(); }
        }
        """,
    "src/test/java/shop/LoginSteps.java": """
        package shop;

        import io.cucumber.java.en.When;

        public class LoginSteps {
            @When("I log in as {string}")
            public void logIn(String name) {
                System.setProperty("user", name);
            }
        }
        """,
    "src/test/java/shop/CartSteps.java": """
        package shop;

        import io.cucumber.java.en.*;

        public class CartSteps {
            private final Cart cart = new Cart();

            @When("I add {int} items to the cart")
            public void add(int number) {
                cart.addItems(number);
            }

            @Then("the cart has a count of {int}")
            public void checkCount(int count) {
                Check.same(count, cart.getCount());
            }
        }
        """,
}
