"""What each route gives an outsider, a member and a former member who ask for a teacher's things. A route that is
missing here fails test_learners_apart.py."""

from typing import NamedTuple


class Case(NamedTuple):
    """Statuses. 200 stands for any success."""

    outsider: int
    member: int
    former: int
    teacher: int = 200


PRIVATE = Case(404, 404, 404)
"""One learner's own."""
SHARED = Case(404, 200, 404)
TEACHERS = Case(404, 403, 404)
OWN = Case(200, 200, 200)
"""It names nothing, and each learner gets what is theirs."""
OPERATORS = Case(403, 403, 403, 403)

_NAMES = {
    PRIVATE: """get_request follow_request replay_request trace_request control_request get_thread delete_thread forget
        get_image edit_card delete_card review_card answer_card refit_plan drop_plan tick_task start_task
        export_calendar""",
    SHARED: """get_document get_document_text get_original get_passage find_passage list_figures list_passage_figures
        get_figure get_page play_recording rename_course get_class get_assignment get_artifact export_markdown
        get_quiz_state answer_question open_quiz mark_written""",
    TEACHERS: """reread_document undo_replacement change_document remove_document renew_code list_members remove_member
        delete_class revise_assignment withdraw_assignment delete_assignment rule_on_question draft_assignment
        assign_quiz get_class_report export_gradebook set_class_exam set_hints_only""",
    OWN: """alive ready send_request list_approvals follow_everything list_threads list_memory upload_image add_document
        list_documents list_uploads check_files add_sample list_courses list_classes create_class import_cards cram
        list_cards add_card get_readiness get_today export_anki list_plans list_assignments render get_model
        get_costs get_session sign_in sign_out""",
    OPERATORS: "choose_model list_models download_model list_learners",
    # They try the code of before it was renewed.
    Case(404, 404, 404, 404): "read_invitation join_class",
    # The teacher has deleted the class by then.
    Case(404, 200, 404, 404): "leave_class",
    # The quiz is found, but it is no timed exam and has no written answer.
    Case(404, 422, 404, 422): "hand_in mark_own",
    Case(404, 403, 404, 422): "mark_member",
}
CASES = {name: case for case, names in _NAMES.items() for name in names.split()}

BODIES = {
    "control_request": {"action": "cancel"},
    "answer_question": {"choice": "A"},
    "mark_own": {"marks": 0.5},  # What no choice can have earned: the same marks again would be taken for a repeat.
    "edit_card": {"front": "Mine now"},
    "answer_card": {"answer": "Back"},
    "review_card": {"rating": "easy"},
    "refit_plan": {"hours_per_day": 3},
    "tick_task": {"completed": True},
    "add_card": {"front": "Front", "back": "Back"},
    "render": {"sources": [{"text": "Hello"}]},
    "add_document": "Cells hold water.",
    "change_document": {"role": "material"},
    "check_files": {"names": ["a.pdf"]},
    "create_class": {"name": "Mine"},
    "revise_assignment": {"title": "Retitled"},
    "rule_on_question": {"outcome": "upheld"},
    "set_class_exam": {"date": None},
    "set_hints_only": {"hints_only": True},
}
