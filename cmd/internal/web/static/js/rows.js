// Decides which rows a diff has. It touches no DOM.

export const contextLines = 3;

/** Every row of a file as {old, new, changed}. A side that the row lacks is 0. */
export function allRows(diff, split) {
  const rows = [];
  let [before, after] = [1, 1];
  const unchangedUpTo = (line) => {
    while (after < line) rows.push({ old: before++, new: after++ });
  };
  for (const [oldStart, oldCount, newStart, newCount] of diff.hunks) {
    unchangedUpTo(newStart);
    while (before < oldStart + oldCount) {
      rows.push({ old: before++, new: split && after < newStart + newCount ? after++ : 0, changed: true });
    }
    while (after < newStart + newCount) rows.push({ old: 0, new: after++, changed: true });
  }
  unchangedUpTo(diff.new.lines.length + 1);
  return rows;
}

/** Hangs each annotation under its last line, and returns those that have none here. */
export function attach(rows, annotations) {
  const rowOf = { old: [], new: [] };
  for (const row of rows) rowOf.old[row.old] = rowOf.new[row.new] = row;
  return annotations.filter((annotation) => {
    const { side, first, last } = annotation;
    const row = last && rowOf[side][last];
    if (!row) return true;
    (row.annotations ??= []).push(annotation);
    const tint = annotation.draft ? 'picked' : annotation.thread && annotation.open && annotation.thread.state !== 'outdated' && 'noted';
    for (let line = first; line <= last; line++) {
      rowOf[side][line].wanted = true;
      if (tint) rowOf[side][line].tint = { ...rowOf[side][line].tint, [side]: tint };
    }
    return false;
  });
}

/** Replaces each run of rows that need not show with {gap: rows}. expanded holds new line numbers. */
export function withGaps(rows, expanded) {
  const shows = rows.map((row) => expanded.has(row.new));
  rows.forEach((row, index) => {
    if (row.changed || row.wanted) shows.fill(true, Math.max(0, index - contextLines), index + contextLines + 1);
  });
  const shown = [];
  for (let start = 0; start < rows.length;) {
    const next = shows.indexOf(true, start);
    const end = next < 0 ? rows.length : next;
    // So few lines are quicker to read than to ask for.
    if (end - start > contextLines) shown.push({ gap: rows.slice(start, end), atTop: start === 0, atBottom: next < 0 });
    else shown.push(...rows.slice(start, end));
    if (next >= 0) shown.push(rows[next]);
    start = end + 1;
  }
  return shown;
}
