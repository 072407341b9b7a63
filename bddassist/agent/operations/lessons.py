"""What the matcher has learned from the person's corrections."""

from bddassist.agent.turn import Turn, button
from step_index.errors import UserError


def list_lessons(turn: Turn) -> None:
    options = [
        button(f"Forget “{lesson.request}”", "forget_lesson", f"means “{lesson.step}”", lesson_id=lesson.id)
        for lesson in turn.workspace.matcher.lessons.all()
    ]
    nothing = "I have learned nothing here yet. I learn when you pick another step or mend a value."
    turn.say("This is what I have learned from your corrections." if options else nothing, options=options)


def forget(turn: Turn, lesson_id: int) -> None:
    lessons = turn.workspace.matcher.lessons
    lesson = next((lesson for lesson in lessons.all() if lesson.id == lesson_id), None)
    if lesson is None:
        raise UserError("I have forgotten that already.", "Ask what I have learned to see the rest.")
    lessons.forget(lesson_id)
    turn.say(f"I have forgotten that “{lesson.request}” means “{lesson.step}”.")
