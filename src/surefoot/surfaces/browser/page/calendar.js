// An open calendar: its days as dates, and the arrows that lead to other months.

/** Tried after the page's own language, since many pages declare none, or another than their calendar's. */
const CALENDAR_LANGUAGES = "en de fr es pt it nl pl sv da nb fi cs hu ro el tr ru uk id".split(" ");

/** The names of the twelve months, each as its words, in each language, with the long ones first. @type {string[][] | null} */
let monthNames = null;

function allMonthNames() {
  const declared = /^[a-z]{2}\b/i.exec(document.documentElement.lang) ?? [];
  monthNames ??= /** @type {const} */ (["long", "short"]).flatMap((month) =>
    Intl.DateTimeFormat.supportedLocalesOf([...declared, ...CALENDAR_LANGUAGES]).map((language) => {
      const format = new Intl.DateTimeFormat(language, { month, calendar: "gregory" });
      return [...Array(12).keys()].map((index) => wordsOf(format.format(new Date(2000, index))).join(" "));
    }),
  );
  return monthNames;
}

/** The first run of numbers that counts from 1 to at least 28. Week numbers may stand between its weeks. */
function dayCells() {
  const numbers = descendantsOf(document.body).filter((el) => /^\d\d?[日일]?$/.test(ownText(el)));
  const numberIn = (/** @type {Element} */ el) => Number.parseInt(ownText(el), 10);
  for (const [start, first] of numbered(numbers)) {
    const days = numberIn(first) === 1 ? [first] : [];
    for (let next = start + 1; days.length && next < numbers.length; next++) {
      const isNextDay = (/** @type {number} */ index) => numbers[index] && numberIn(numbers[index]) === days.length + 1;
      if (isNextDay(next) && !isNextDay(next + 1)) days.push(numbers[next]);
      else if (!isNextDay(next + 1)) break;
    }
    if (days.length >= 28 && days.length <= 31) return days;
  }
  return [];
}

/** The number of the one month that a text names, or 0. @param {string} text */
function monthNamedIn(text) {
  const inDigits = [...text.matchAll(/(\d\d?) ?[月월]/g)];
  if (inDigits.length) return inDigits.length === 1 ? Number(inDigits[0][1]) : 0;
  const words = ` ${wordsOf(text).join(" ")} `;
  const isNamed = (/** @type {string} */ name) => /\p{L}/u.test(name) && words.includes(` ${name} `);
  const names = allMonthNames().find((language) => language.some(isNamed)) ?? [];
  return names.filter(isNamed).length === 1 ? names.findIndex(isNamed) + 1 : 0;
}

/** "2026-12", if the element's text and boxes name one month and one year. @param {Element} el */
function monthShownIn(el) {
  const text = [textOf(el), ...controlsIn(el).filter(isBox).map(contentOf)].join(" ");
  const years = new Set(text.match(/(?<!\d)(19|20|21)\d\d(?!\d)/g));
  const month = years.size === 1 ? monthNamedIn(text) : 0;
  return month ? `${[...years][0]}-${String(month).padStart(2, "0")}` : "";
}

/** An arrow that its markup or its sign shows to be one. @param {Element} calendar @param {RegExp} way */
function markedArrow(calendar, way) {
  return descendantsOf(calendar).find((el) => {
    const marks = [...["class", "aria-label", "title"].map((name) => attr(el, name)), ownText(el)].join(" ");
    return way.test(marks) && !/year|super|<<|>>/i.test(marks) && !/\d/.test(textOf(el));
  });
}

/** The controls above the days that show no month or year. Where there are four, the outer ones leaf by years. @param {Element} calendar @param {Element} firstDay */
function arrowsByPlace(calendar, firstDay) {
  const arrows = controlsIn(calendar).filter(
    (el) =>
      !isBox(el) &&
      el.getBoundingClientRect().bottom <= firstDay.getBoundingClientRect().top &&
      !/\d/.test(textOf(el)) &&
      !monthNamedIn(textOf(el)),
  );
  return arrows.length === 4 ? arrows.slice(1, 3) : arrows.length <= 3 ? arrows.slice(-2) : [];
}

function openCalendar() {
  const days = dayCells();
  const around = chainOf(days[0] ?? null).filter((el) => chainOf(days[27]).includes(el));
  const calendar = around.slice(0, 7).find(monthShownIn);
  /** @param {number} index */
  const dateOf = (index) => calendar && `${monthShownIn(calendar)}-${String(index + 1).padStart(2, "0")}`;
  return { days, around, calendar, dateOf };
}

/** The date that a click on this picks, if it is a day of the month that a calendar shows. @param {Element} el */
function dayAt(el) {
  if (!/^\d\d?[日일]?$/.test(textOf(el))) return undefined;
  const { days, dateOf } = openCalendar();
  const index = days.findIndex((day) => contains(day, el) || contains(el, day));
  return index < 0 ? undefined : dateOf(index);
}

function describeCalendar() {
  const { days, around, calendar, dateOf } = openCalendar();
  if (!calendar) return [];
  /** @param {Element | undefined} el @param {string} role @param {string} name */
  const described = (el, role, name) => {
    if (!el) return [];
    const off = chainOf(el)
      .slice(0, 2)
      .some((around) => /disabled/.test(attr(around, "class")));
    return [{ ref: note(el, "d", () => monthShownIn(calendar)), role, name, enabled: isEnabled(el) && !off }];
  };
  const arrow = (/** @type {RegExp} */ way) =>
    around
      .slice(0, 8)
      .map((el) => markedArrow(el, way))
      .find(Boolean);
  const marked = [arrow(/prev|[‹<←]/i), arrow(/next|[›>→]/i)];
  const placed = arrowsByPlace(calendar, days[0]);
  const [previous, next] = marked.some(Boolean) || placed.length < 2 ? marked : placed;
  return [
    ...days.flatMap((el, index) => described(el, "day", dateOf(index) ?? "")),
    ...described(previous, "month", "previous"),
    ...described(next, "month", "next"),
  ];
}
