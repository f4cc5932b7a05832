// The charts of a job's page.
/* exported drawRange, drawRuns */

/**
 * @typedef {object} RangeChart Every run of one case, by the place of its commit in the range.
 * @property {string} unit
 * @property {string} tone
 * @property {string} label Of the suspects.
 * @property {[number, number] | null} suspects The first and the last position.
 * @property {{position: number, name: string, subject: string, median: number, runs: number[]}[]} commits
 */

/**
 * @typedef {object} RunsChart Runs that were made side by side. The last column is the changed one.
 * @property {string} unit
 * @property {string} tone
 * @property {{name: string, median: number, runs: number[]}[]} columns
 */

/** @param {HTMLElement} figure */
function drawRange(figure) {
  /** @type {RangeChart} */
  const { unit, tone, label, suspects, commits } = readData(figure);
  const [first, last] = [commits[0], commits[commits.length - 1]];
  const margin = Math.max((last.position - first.position) * 0.03, 0.3);

  /** @param {uPlot} chart */
  const draw = (chart) => {
    const pen = new Pen(chart);
    if (suspects) {
      pen.shade(suspects[0], suspects[1], tone);
      pen.rule(suspects[1], label, tone, []);
    }
    for (const { position, runs } of commits) {
      const after = suspects !== null && position >= suspects[1];
      for (const value of runs) pen.run(position, value, after ? tone : "accent", after);
    }
  };

  /** @param {uPlot} chart */
  const describe = ({ cursor }) => {
    const commit = commits[cursor.idx ?? -1];
    const readout = commit ? `${commit.name}  ${formatNumber(commit.median)} ${unit}  ${commit.subject}` : "";
    setText(figure, { readout });
  };

  makeChart(
    find(figure, ".chart", HTMLElement),
    {
      padding: [8, Math.max(26, (letterWidth * last.name.length) / 2), 0, 0],
      scales: {
        x: { time: false, range: [first.position - margin, last.position + margin] },
        y: { range: valueRange(commits.flatMap((commit) => commit.runs)) },
      },
      axes: [
        bottomAxis({ splits: [first.position, last.position], values: [first.name, last.name], size: 30 }),
        valueAxis(unit),
      ],
      series: [{}, { stroke: () => colour("faint"), dash: [3, 4], points: { show: false } }],
      cursor: { y: false, drag: { x: false } },
      hooks: { draw: [draw], setCursor: [describe] },
    },
    [commits.map((commit) => commit.position), commits.map((commit) => commit.median)],
  );
}

/** @param {HTMLElement} figure */
function drawRuns(figure) {
  /** @type {RunsChart} */
  const { unit, tone, columns } = readData(figure);
  const places = columns.map((_, index) => index);
  const width = 0.44;

  /** @param {uPlot} chart */
  const draw = (chart) => {
    const pen = new Pen(chart);
    for (const [place, { median, runs }] of columns.entries()) {
      const after = place === columns.length - 1;
      for (const [order, value] of runs.entries()) {
        pen.run(place + width * ((order + 0.5) / runs.length - 0.5), value, after ? tone : "accent", after);
      }
      pen.level(place - width / 2, place + width / 2, median);
    }
  };

  makeChart(
    find(figure, ".chart", HTMLElement),
    {
      scales: {
        x: { time: false, range: [-0.4, columns.length - 0.5] },
        y: { range: valueRange(columns.flatMap((column) => column.runs)) },
      },
      axes: [
        bottomAxis({ splits: places, values: columns.map(({ name }) => name), size: 30 }),
        valueAxis(unit),
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      cursor: { show: false },
      hooks: { draw: [draw] },
    },
    [places, columns.map((column) => column.median)],
  );
}
