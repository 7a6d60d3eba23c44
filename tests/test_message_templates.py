"""Every message template uses only the values that its error provides."""

import ast
import pickle
from string import Formatter

from fairrank import FairrankError
from fairrank.cli.errors import format_command_option
from fairrank.errors import Option
from harness import REPO, make_vote

INTERFACE_FIELDS = {"prefix", "purge_action"}
SETTING_TEMPLATE_IDS = {"invalid_setting", "unknown_setting", "unknown_key", "empty_scale"}


def list_fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def test_violation_placeholders_are_violation_columns(runner_project):
    """A fragment with a misspelled placeholder would be omitted, like one with a null value."""
    runner_project.build(votes=[make_vote("ann", "mug", 4)])
    columns = {
        row["column_name"] for row in runner_project.run_query("describe int_fairrank__input_violations")
    }
    templates = runner_project.plan.message_templates
    assert "many_zeros" in templates
    for template_id in templates.keys() - SETTING_TEMPLATE_IDS:
        assert list_fields("".join(templates[template_id])) <= columns | INTERFACE_FIELDS, template_id


def test_python_error_placeholders_are_keyword_arguments():
    calls = [
        (path.name, node)
        for path in (REPO / "scripts" / "fairrank").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("FairrankError", "UsageError")
    ]
    literal_calls = [(name, call) for name, call in calls if isinstance(call.args[0], ast.Constant)]
    assert len(literal_calls) > 30
    for name, call in literal_calls:
        code, template = map(ast.literal_eval, call.args)
        assert code.isidentifier(), (name, code)
        assert list_fields(template) <= {keyword.arg for keyword in call.keywords}, (name, code)


def test_error_formats_option_for_each_interface_and_survives_pickling():
    error = FairrankError(
        "code", "{name!q}: set {option}.", name="{a}\x1b", option=Option("read", "delimiter", ";")
    )
    assert error.format_message(format_command_option) == """"{a}?": set --read 'delimiter=;'."""
    assert str(pickle.loads(pickle.dumps(error))) == '"{a}?": set read={"delimiter": ";"}.'
