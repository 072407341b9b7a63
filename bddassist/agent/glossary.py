"""What the assistant can do and what Gherkin's words mean, for people who have not met them."""

import re

HELP = """Say what should happen, in your own words, and I will find the step for it. You can also say:
• “no, make that 6”, “change step 2 to …”, “remove the last step”, “undo”
• “new scenario: …”, “call it …”, “tag it @smoke”, “open the scenario …”
• “make this an outline”, “add an example with …”, or paste a table, a story or Gherkin
• “what can I check about …?”, “what could come next?”, “what is not tested about …?”
• “propose a new step: …”, for one that the project lacks
• “run it”, “why did it fail?”, “save as …”"""

# The first whose words occur in the question is the answer, so the more particular come first.
_TOPICS = {
    r"backgrounds?": "A background holds steps that run before every scenario of a feature. "
    "Say “move step 1 to the background”, or “background: …”.",
    r"outlines?|examples?|placeholders?|spreadsheets?|excel|csv": "An outline is one scenario tried with "
    "several sets of values, its examples. Say “make this an outline”, or write <a name> in place of a "
    "value. Then say “add an example with …”, or paste the cells of a spreadsheet.",
    r"tables?|rows?": "Some steps take a table, and I ask for it when you add one. Type a row, paste cells "
    "from a spreadsheet, or say “add a row: …” and “remove the last row”.",
    r"doc ?strings?|text blocks?": "Some steps take a block of text, and I ask for it when you add one. "
    "To replace it, say “attach this text: …”.",
    r"tags?": "A tag such as @smoke is a label by which scenarios are picked for a run. "
    "Say “tag it @smoke”, or “remove the tag @smoke”.",
    r"rules?": "A rule groups the scenarios that illustrate it. Say “put it under the rule …”.",
    r"undo|redo|go back|mistakes?": "Say “undo” for the last change, “redo” to have it back, "
    "or “go back to step 2”. Saved files stay as they are until you save again.",
    r"(?:change|edit|remove|delete|move|reorder) .*steps?": "Say “change step 2 to …”, “remove step 2” or "
    "“move step 3 before step 2”. For just a value, “make that 6” is enough.",
    r"save|saving": "Say “save”, or “save as checkout.feature”. I show the change and ask before I write.",
    r"run|running": "Say “run it”. The scenario need not be saved, and I tell you how each step went.",
    r"rename|title": "Say “call it …” for the scenario, or “call the feature …”.",
    r"open|existing|copy": "Say “open the scenario …” or “copy the scenario …”, with words of its title.",
    r"stubs?|(?:missing|new) steps?": "Say “propose a new step: …”. The developers hear of it, and "
    "you can use it at once, although it cannot pass until they have written it.",
    r"givens?|whens?|thens?|gherkin|scenario|steps?": "A scenario is one test in steps. Given steps set "
    "the scene, When steps say what happens, and Then steps check the result. You may leave those words out.",
    r"features?|story": "A feature is a file of related scenarios. Its story says who wants what, and why.",
}


def help_about(question: str) -> str:
    answers = (text for words, text in _TOPICS.items() if re.search(rf"(?i)\b(?:{words})\b", question))
    return next(answers, HELP)
