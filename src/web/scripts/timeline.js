// A case's page: its chart, the range that is selected in it, and the command that bisects that range.
/* exported Timeline */

/**
 * @typedef {object} TimelineChart Each list but `marks` has one entry for each point.
 * @property {string} unit
 * @property {number[]} commits They index `culpritCommits`.
 * @property {number[]} values
 * @property {number[]} lows
 * @property {number[]} highs
 * @property {number[]} runs
 * @property {{point: number, kind: "finding" | "step" | "environment", tone: string, label: string}[]} marks
 * @property {Record<number, string>} toolchains For the points that were built with a named one.
 * @property {string} options What follows the ends in the command.
 */

/** @param {string} word */
function shellQuote(word) {
  return /^[\w@%+,./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

class Timeline {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {TimelineChart} */
    this.data = readData(root);
    this.commits = this.data.commits.map((index) => culpritCommits[index]);
    this.last = this.commits.length - 1;
    this.from = 0;
    this.to = this.last;
    this.point = this.last;
    /** @type {number | null} Where a selection by keyboard began. */
    this.anchor = null;
    this.ends = findAll(root, "select", HTMLSelectElement);
    this.box = find(root, ".chart", HTMLElement);
    this.chart = this.draw();
    this.listen();
    this.followAddress();
  }

  draw() {
    const { unit, values, lows, highs } = this.data;
    const edge = { width: 0, points: { show: false } };
    const line = {
      stroke: () => colour("accent"),
      width: 1.5,
      points: { fill: () => colour("accent"), size: 5 },
    };
    /** @param {number} point */
    const tick = (point) => `${this.commits[point]?.name ?? ""}\n${this.commits[point]?.date ?? ""}`;
    const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);
    const shown = (/** @type {number[]} */ all) => all.slice(this.from, this.to + 1);
    return makeChart(
      this.box,
      {
        scales: {
          x: { time: false, range: () => [this.from - 0.3, this.to + 0.3] },
          y: { range: () => valueRange([...shown(lows), ...shown(highs)]) },
        },
        axes: [
          bottomAxis({ space: 90, incrs: steps, values: (_, splits) => splits.map(tick) }),
          valueAxis(unit),
        ],
        series: [{}, line, edge, edge],
        bands: [{ series: [2, 3], fill: () => colour("spread") }],
        cursor: { y: false, drag: { setScale: false, dist: 5 }, bind: { dblclick: () => () => null } },
        hooks: {
          draw: [(chart) => this.drawMarks(new Pen(chart))],
          setCursor: [({ cursor }) => typeof cursor.idx === "number" && this.describe(cursor.idx)],
          setSelect: [() => this.zoomToSelection()],
        },
      },
      [values.map((_, point) => point), values, highs, lows],
    );
  }

  /** @param {Pen} pen */
  drawMarks(pen) {
    const dashes = { finding: [], step: [6, 4], environment: [1.5, 3] };
    for (const { point, kind, tone, label } of this.data.marks) pen.rule(point, label, tone, dashes[kind]);
  }

  listen() {
    const choices = this.commits.map(({ name, date, subject }) => `${name}  ${date}  ${subject}`);
    for (const end of this.ends) {
      for (const choice of choices) end.add(new Option(choice));
      end.addEventListener("change", () => this.zoom(this.ends[0].selectedIndex, this.ends[1].selectedIndex));
    }
    find(this.root, "[data-reset]", HTMLElement).addEventListener("click", () => this.zoom(0, this.last));
    this.box.addEventListener("dblclick", () => this.zoom(0, this.last));
    this.box.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    addEventListener("hashchange", () => {
      this.followAddress();
      this.root.scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key is one of the chart's.
   */
  press({ key, shiftKey, altKey, metaKey }) {
    const stride = Math.ceil((this.to - this.from) / 10);
    /** @type {Record<string, number | undefined>} */
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageUp: -stride,
      PageDown: stride,
      Home: -Infinity,
      End: Infinity,
    };
    const move = altKey || metaKey ? undefined : moves[key];
    if (move !== undefined) this.moveCursor(move, shiftKey);
    else if (key === "Enter" && this.anchor !== null) this.zoom(this.anchor, this.point);
    else if (key === "Escape") this.zoom(0, this.last);
    else return false;
    return true;
  }

  /**
   * @param {number} points
   * @param {boolean} selecting
   */
  moveCursor(points, selecting) {
    this.anchor = selecting ? (this.anchor ?? this.point) : null;
    const point = Math.min(Math.max(this.point + points, this.from), this.to);
    const [here, there] = [point, this.anchor ?? point].map((one) => this.chart.valToPos(one, "x"));
    this.chart.setCursor({ left: here, top: 0 });
    this.describe(point);
    this.showSelection(Math.min(here, there), Math.abs(here - there));
  }

  /**
   * @param {number} left
   * @param {number} width
   */
  showSelection(left, width) {
    this.chart.setSelect({ left, width, top: 0, height: this.chart.over.clientHeight }, false);
  }

  zoomToSelection() {
    const { left, width } = this.chart.select;
    if (width > 0) this.zoom(this.chart.posToIdx(left), this.chart.posToIdx(left + width));
  }

  /**
   * Shows the points between two, which may come in either order, and gives the view its address.
   * @param {number} one
   * @param {number} other
   */
  zoom(one, other) {
    this.show(one, other);
    const whole = this.from === 0 && this.to === this.last;
    const [from, to] = [this.from, this.to].map((point) => (whole ? "" : this.commits[point].hash));
    keepViewInAddress({ from, to }, "push");
  }

  followAddress() {
    const view = viewInAddress();
    const hashes = this.commits.map(({ hash }) => hash);
    const [from, to] = [hashes.indexOf(view.get("from") ?? ""), hashes.lastIndexOf(view.get("to") ?? "")];
    this.show(from < 0 ? 0 : from, to < 0 ? this.last : to);
  }

  /**
   * @param {number} one
   * @param {number} other
   */
  show(one, other) {
    this.to = Math.min(Math.max(one, other, 1), this.last);
    this.from = Math.max(Math.min(one, other, this.to - 1), 0);
    this.anchor = null;
    this.ends[0].selectedIndex = this.from;
    this.ends[1].selectedIndex = this.to;
    this.showSelection(0, 0);
    this.chart.setScale("x", { min: this.from, max: this.to });
    this.describe(this.to);
    const ends = [this.from, this.to].map((point) => this.revision(point));
    setText(this.root, {
      command: `culprit bisect ${ends.join(" ")} ${this.data.options}`,
      span: formatChange(this.data.values[this.from], this.data.values[this.to]),
    });
  }

  /** @param {number} point */
  revision(point) {
    const toolchain = this.data.toolchains[point];
    return shellQuote(this.commits[point].hash + (toolchain ? `@${toolchain}` : ""));
  }

  /** @param {number} point */
  describe(point) {
    const { unit, values, lows, highs, runs } = this.data;
    const { hash, name, subject, author, date } = this.commits[point];
    const spread = `${runs[point]} runs, ${formatNumber(lows[point])} to ${formatNumber(highs[point])}`;
    const change = point > 0 ? formatChange(values[point - 1], values[point]) : "";
    this.point = point;
    setText(this.root, {
      value: `${formatNumber(values[point])} ${unit}`,
      detail: [runs[point] > 1 ? spread : "1 run", change && `${change} from the point before`]
        .filter(Boolean)
        .join(" · "),
      hash: name,
      subject,
      byline: [author, date].filter(Boolean).join(", "),
    });
    const link = find(this.root, '[data-text="hash"]', HTMLAnchorElement);
    if (link.dataset.forge) link.href = link.dataset.forge + encodeURIComponent(hash);
  }
}
