"use strict";
const FIRST_ROWS = 100, MORE_ROWS = 500;
// What A4 and Letter leave between their margins, in rem at the table's printed size.
const PAPER_WIDTH = 65;
const find = (selector) => document.querySelector(selector);
const search = find("#search"), filter = find("#filter"), more = find("#more");
const table = find("#students table"), body = table.tBodies[0];
const headers = [...document.querySelectorAll("[data-sort]")];
const options = Object.fromEntries([...filter.options].map((option) => [option.value, option]));
const STATUS = { unreadable: "Unreadable", grader_error: "Grader error" };
const collator = new Intl.Collator(undefined, { numeric: true });

// The letters that Unicode does not split into a plain letter and an accent.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", "’": "'" };
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]`;
const GAP = new RegExp(String.raw`(?<=${UNSPACED})[\s,_·・]+(?=${UNSPACED})`, "gu");
const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^ -~]/g, (c) => PLAIN[c] ?? c);

const rows = JSON.parse(find("#rows").textContent).map(
  ([student, link, name, id, late, status, message, score, parts, groups, overridden, blank, untried, stopped]) => {
    const state = STATUS[status] ?? (score === null && "To be marked");
    const flags = [state, blank && "Blank", late && "Late", overridden && "Overridden"].filter(Boolean);
    const found = [...new Set(groups)].map((group) => options[group]);
    const findings = [
      stopped.length && `Timed out: ${stopped.join(", ")}`,
      ...found.map((option) => option.text),
      untried.length && !blank && `Not attempted: ${untried.join(", ")}`,
    ];
    const detail = STATUS[status] ? message : findings.filter(Boolean).join(" · ");
    const tags = [...groups.map(String), late && "late", score === null && "attention"];
    tags.push(blank && "blank", stopped.length && "timeout");
    const remarks = [...flags, detail].join(" ").trim();
    return { ...parts, student, link, name, id, score, flags, detail, remarks, tags, found };
  },
);
// `sorts` holds each column that was sorted by, with its direction. Earlier ones break ties.
let matches = [], sorts = [], wanted = FIRST_ROWS;

function searchable(row) {
  // An LMS may write 张伟 as "张 伟", or with the given name first.
  const reversed = row.name.split(/\s+/).reverse().join(" ");
  const ids = row.found.map((option) => option.dataset.id);
  return fold([row.student, row.name, reversed, row.id, row.remarks, ...ids].join(" | ")).replace(GAP, "");
}

function line(row) {
  const tr = document.createElement("tr");
  const add = (parent, tag, text) =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  for (const header of headers) {
    const column = header.dataset.sort, value = row[column], td = tr.insertCell();
    td.className = `${header.className} ${column}`;
    td.dataset.part = header.firstChild.textContent;
    if (column === "student") add(td, "a", value).href = row.link;
    else if (column === "name") td.append(value);
    else if (column !== "remarks") td.append(value === null ? "–" : +value.toFixed(2));
    else {
      for (const flag of row.flags) add(td, "mark", flag);
      td.append(row.detail);
    }
  }
  return tr;
}

// Takes the first layout in which every column fits in `width` rem, or on the screen.
function fit(width) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const room = width ? width * rem : find("#students header").offsetWidth;
  table.style.width = "0";
  table.className = ["", "upright"].find((layout) => {
    table.className = layout;
    return table.offsetWidth <= room;
  }) ?? "wrapped";
  table.style.width = "";
}

function list(count, width) {
  while (body.rows.length > count) body.lastChild.remove();
  for (const row of matches.slice(body.rows.length, count)) body.append(line(row));
  const [listed, all] = [body.rows.length, matches.length].map((n) => n.toLocaleString("en"));
  find("#shown").textContent = matches.length ? `Showing ${listed} of ${all}` : "Nobody matches";
  more.hidden = body.rows.length === matches.length;
  fit(width);
}

function remember() {
  history.replaceState({ sorts, wanted, search: search.value, filter: filter.value }, "");
}

function refresh(count = FIRST_ROWS) {
  const words = fold(search.value).split(/\s+/).filter(Boolean), tag = filter.value;
  const has = (row, word) => (row.text ??= searchable(row)).includes(word.replace(GAP, ""));
  matches = rows.filter((row) => (!tag || row.tags.includes(tag)) && words.every((word) => has(row, word)));
  const chosen = [tag && options[tag].text, words.length && `“${search.value}”`].filter(Boolean);
  find("#chosen").textContent = chosen.length ? `Only: ${chosen.join(", ")}` : "";
  body.replaceChildren();
  list((wanted = count));
  remember();
}

function sortBy(column, sign) {
  sorts = [...sorts.filter(([other]) => other !== column), [column, sign]];
  for (const header of headers) {
    header.ariaSort = header.dataset.sort !== column ? null : sign > 0 ? "ascending" : "descending";
  }
  const blank = (value) => value === null || value === "";
  rows.sort(({ [column]: a }, { [column]: b }) => {
    // No score is not a low score: it comes last either way.
    if (blank(a) || blank(b)) return blank(a) - blank(b);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
}

function restore(state) {
  [search.value, filter.value] = [state.search, state.filter in options ? state.filter : ""];
  for (const [column, sign] of state.sorts) if (column in (rows[0] ?? {})) sortBy(column, sign);
  refresh(state.wanted);
}

for (const header of headers) {
  header.addEventListener("click", () => {
    sortBy(header.dataset.sort, header.ariaSort === "ascending" ? -1 : 1);
    refresh();
  });
}
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", () => {
    [search.value, filter.value] = ["", link.dataset.filter];
    refresh();
  });
}
search.addEventListener("input", () => refresh());
filter.addEventListener("change", () => refresh());
more.addEventListener("click", () => {
  const first = body.rows.length;
  list((wanted += MORE_ROWS));
  body.rows[first].querySelector("a").focus();
  remember();
});
// A link within the page starts an entry in the history, which has no state yet.
addEventListener("hashchange", remember);
addEventListener("resize", () => fit());
addEventListener("beforeprint", () => list(matches.length, PAPER_WIDTH));
addEventListener("afterprint", () => list(wanted));
restore(history.state ?? { sorts, wanted, search: "", filter: "" });
