"""Names, dates and heals in other arrangements and other languages."""

from datetime import date

import pytest
from babel.dates import format_date, get_month_names

from surefoot.match import heal
from surefoot.text import months, template
from surefoot.text.dates import dates, spelled, spelling_of, written_out
from surefoot.text.normal import fits
from surefoot.text.words import whole_word


@pytest.mark.parametrize(
    ("arrangement", "value", "same", "others"),
    [
        ("first last", "Lee, Ann", ["Ann Lee"], ["Anne Lee", "Lee Ann", "Mary Ann Lee"]),
        ("first last", "Ann, Lee", ["Lee Ann"], ["Ann Lee"]),
        ("first last", "Acme Tools", ["Acme Tools"], ["Tools Acme"]),
        ("last, first", "Ann Lee", ["Lee, Ann"], ["Ann, Lee", "Lee, Anne"]),
        ("last, first", "Mary Ann Lee", ["Lee, Mary Ann", "Ann Lee, Mary"], ["Lee, Mary", "Lee, Ann Mary"]),
        ("last, first", "A $* b|c}", ["b|c}, A $*"], ["b|c}, A x", "b"]),
        ("swapped", "Ann Lee", ["LEE Ann"], ["Ann Lee"]),
        ("no comma", "Lee, Ann", ["Lee Ann"], ["Ann Lee"]),
        ("no spaces", "山田 太郎", ["山田太郎"], ["山田太郎子"]),
        ("no #", "#16", ["16"], ["116"]),
    ],
)
def test_a_name_in_another_arrangement_is_still_exact(arrangement, value, same, others):
    pattern = template.bind(template.bind(f"Edit {template.hole('name', arrangement)}", {}), {"name": value})
    assert [text for text in (*same, *others) if fits(pattern, f"Edit {text}")] == same


def test_every_month_of_every_language_is_read_as_itself():
    for language in months.LANGUAGES:
        for width in "wide", "abbreviated":
            names = get_month_names(width, "format", language)
            assert [months.month_of(names[month].rstrip(".")) for month in range(1, 13)] == list(range(1, 13))


@pytest.mark.parametrize("language", ["de", "fr", "es", "pt", "ja", "pl"])
def test_one_date_shows_how_a_box_writes_another_in_its_language(language):
    shown, other = date(2026, 10, 23), date(2027, 3, 15)
    text, wanted = (format_date(day, "long", language) for day in (shown, other))
    assert dates(text) == {shown}
    assert dates(spelled(other, spelling_of(text, shown, None))) == {other}
    assert language == "ja" or spelled(other, spelling_of(text, shown, None)) == wanted


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "pt", "ja"])
def test_a_date_in_words_is_found_in_a_sentence(language):
    day = format_date(date(2026, 3, 2), "full", language)
    assert list(written_out(f"OK: {day}!")) == [day]


def test_a_name_that_is_also_a_month_is_no_date():
    assert list(written_out("May Lee has 2 notes")) == []


@pytest.mark.parametrize(
    ("old", "same", "others"),
    [
        ("Speichern", ["Sichern", "Änderungen speichern"], ["Entwurf speichern", "Nicht speichern", "Löschen"]),
        ("Enregistrer", ["Sauvegarder", "Enregistrer les modifications"], ["Enregistrer sous", "Enregistrer le"]),
        ("Ouvrir", ["Afficher", "Ouvrir l’adresse"], ["Fermer"]),
        ("Guardar", ["Salvar", "Guardar los cambios"], ["Guardar borrador", "No guardar", "Guardar y cerrar"]),
        ("Salvar", ["Gravar", "Salvar as alterações"], ["Salvar como", "Salvar tudo"]),
        ("保存", ["保存する", "変更を保存"], ["保存しない", "一時保存", "下書きを保存", "削除"]),
        ("表示", ["開く", "詳細を表示"], ["非表示"]),
        ("Phone", ["Phone (optional)"], ["Phone (work)", "Phone (optional) 2"]),
        ("Triage", ["Triage Assessment"], ["Triage A", "Triage la"]),
    ],
)
def test_a_control_heals_by_meaning_in_each_language(old, same, others):
    assert [new for new in (*same, *others) if heal.same_meaning(old, new)] == same


def test_words_are_found_where_there_are_no_spaces():
    assert whole_word("failure_patterns").search("3件の保存に失敗しました")
    assert not whole_word("failure_patterns").search("Terror saved")
