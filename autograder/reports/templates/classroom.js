"use strict";
const FIRST_ROWS = 100, MORE_ROWS = 500;
const find = (selector) => document.querySelector(selector);
const search = find("#search"), filter = find("#filter"), more = find("#more");
const headers = [...document.querySelectorAll("[data-sort]")];
const labels = Object.fromEntries([...filter.options].map((o) => [o.value, o.text]));
const STATUS = { unreadable: "Unreadable", grader_error: "Grader error" };
const collator = new Intl.Collator(undefined, { numeric: true });
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const rows = JSON.parse(find("#rows").textContent).map(
  ([student, link, name, id, late, status, message, score, parts, groups, overridden]) => {
    const state = STATUS[status] ?? (score === null && "To be marked");
    const flags = [state, late && "Late", overridden && "Overridden"].filter(Boolean);
    const found = [...new Set(groups)].map((group) => labels[group]);
    const detail = STATUS[status] ? message : found.join(" · ");
    const tags = [...groups.map(String), late && "late", score === null && "attention"];
    const remarks = [...flags, detail].join(" ").trim();
    return { ...parts, student, link, name, id, score, flags, detail, remarks, tags };
  },
);
let matches = [];

function line(row) {
  const tr = document.createElement("tr");
  const add = (parent, tag, text) =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  for (const header of headers) {
    const column = header.dataset.sort, value = row[column], td = tr.insertCell();
    td.className = `${header.className} ${column}`;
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

function extend(count) {
  const body = find("#students tbody"), from = body.rows.length;
  body.append(...matches.slice(from, from + count).map(line));
  const [listed, all] = [body.rows.length, matches.length].map((n) => n.toLocaleString("en"));
  find("#shown").textContent = matches.length ? `Showing ${listed} of ${all}` : "Nobody matches";
  more.hidden = body.rows.length === matches.length;
}

function refresh() {
  const words = fold(search.value).split(/\s+/).filter(Boolean), tag = filter.value;
  const text = (row) => (row.text ??= fold([row.student, row.name, row.id, row.remarks].join(" ")));
  matches = rows.filter(
    (row) => (!tag || row.tags.includes(tag)) && words.every((word) => text(row).includes(word)),
  );
  find("#students tbody").replaceChildren();
  extend(FIRST_ROWS);
}

function sortBy(header) {
  const column = header.dataset.sort, sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const blank = (value) => value === null || value === "";
  rows.sort(({ [column]: a }, { [column]: b }) => {
    // No score is not a low score: it comes last either way.
    if (blank(a) || blank(b)) return blank(a) - blank(b);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  refresh();
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", () => {
    [search.value, filter.value] = ["", link.dataset.filter];
    refresh();
  });
}
search.addEventListener("input", refresh);
filter.addEventListener("change", refresh);
more.addEventListener("click", () => extend(MORE_ROWS));
// Going back restores the search box and the filter only after this script has run.
addEventListener("pageshow", () => setTimeout(() => (search.value || filter.value) && refresh()));
refresh();
