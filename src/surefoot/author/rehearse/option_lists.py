"""Pure: finds the code of a choice that the page does not show, in the list of options that the page fetched."""

from collections.abc import Sequence
from dataclasses import replace

from surefoot.author.compile import commits
from surefoot.author.compile.compiler import Draft
from surefoot.author.compile.names import best_named
from surefoot.author.rehearse.entered import Entered
from surefoot.effects.app.shown import Shown, codes_of
from surefoot.screen import Exchange
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.workflow.looks import Options

Answers = Sequence[tuple[Exchange, Sequence[Shown]]]


def with_code(draft: Draft, entered: Entered, answers: Answers) -> Entered:
    """The write must have sent that code, in a field that is named like the input or its control."""
    if entered.is_typed or entered.checkbox or entered.sent_as:
        return entered
    sent = {name: value for call in draft.writes for name, value in call.request.fields}
    names = (*template.names(entered.pattern), entered.control)
    fields = [field for name in names for field in best_named(name, list(sent))]
    for exchange, answer in answers:
        labels = (
            shown for shown in answer if _is_in_a_json_list(shown) and normal(shown.text) == normal(entered.meant)
        )
        for label in labels:
            beside = (shown for shown in answer if shown.entry == label.entry and _is_sibling(shown, label))
            for code, field in ((code, field) for code in beside for field in fields if sent[field] == code.text):
                options = Options(commits.route(exchange.request, []), label.place, code.place)
                if _is_a_list_of_options(answer, options):
                    return replace(entered, code=code.text, sent_as=(field,), options=options)
    return entered


def _is_in_a_json_list(shown: Shown) -> bool:
    return shown.is_box and shown.is_listed and not shown.is_in_form


def _is_sibling(shown: Shown, other: Shown) -> bool:
    return shown.place != other.place and shown.place.rpartition(".")[0] == other.place.rpartition(".")[0]


def _is_a_list_of_options(answer: Sequence[Shown], options: Options) -> bool:
    """Several labels, each with one code of its own."""
    codes = list(codes_of(answer, options.label, options.code).values())
    return len(codes) > 1 and all(len(each) == 1 for each in codes) and len(set().union(*codes)) == len(codes)
