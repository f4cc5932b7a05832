// What all charts share. Colours come from the style sheet, and only repeat what shapes and labels say.
/* exported colour, formatNumber, formatChange, valueRange, bottomAxis, valueAxis, makeChart, Pen */

const chartFont = "12px system-ui, sans-serif";
const letterWidth = 6.6; // Of that font, in pixels.

/**
 * @param {string} name A custom property of the style sheet.
 */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * @param {number} value
 */
function formatNumber(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 1e4 ? 4 : 15 });
}

/**
 * @param {number} before
 * @param {number} after
 */
function formatChange(before, after) {
  if (before <= 0) return "";
  const size = Math.abs((after / before - 1) * 100).toFixed(1);
  return `${after < before && Number(size) > 0 ? "-" : "+"}${size}%`;
}

/**
 * Room around the values, and never so little that a harmless wobble fills the chart.
 * @param {number[]} values
 * @returns {[number, number]}
 */
function valueRange(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const margin = Math.max((high - low) * 0.12, Math.abs(high) * 0.005) || 1;
  return [low < 0 ? low - margin : Math.max(0, low - margin), high + 1.5 * margin];
}

/**
 * @param {uPlot.Axis} own
 * @returns {uPlot.Axis}
 */
function bottomAxis(own) {
  const ticks = { stroke: () => colour("line"), width: 1, size: 5 };
  return { stroke: () => colour("faint"), font: chartFont, grid: { show: false }, ticks, size: 44, ...own };
}

/**
 * @param {string} unit
 * @returns {uPlot.Axis}
 */
function valueAxis(unit) {
  return {
    stroke: () => colour("faint"),
    font: chartFont,
    grid: { stroke: () => colour("grid"), width: 1 },
    ticks: { show: false },
    space: 40,
    values: (_, splits) =>
      splits.map((value) => `${value.toLocaleString("en", { maximumSignificantDigits: 8 })} ${unit}`),
    size: (_, labels) => 14 + letterWidth * Math.max(0, ...(labels ?? []).map((label) => label.length)),
  };
}

/**
 * A chart that fills its box, and follows the box's size and the colour scheme.
 * @param {HTMLElement} box
 * @param {Omit<uPlot.Options, "width" | "height">} options
 * @param {uPlot.AlignedData} data
 */
function makeChart(box, options, data) {
  const size = () => ({ width: box.clientWidth, height: box.clientHeight });
  const chart = new uPlot(
    { ...size(), legend: { show: false }, padding: [8, 26, 0, 0], ...options },
    data,
    box,
  );
  new ResizeObserver(() => box.clientWidth > 0 && chart.setSize(size())).observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw(false));
  return chart;
}

/** Draws on a chart. Places are in the data's units, and sizes in the page's pixels. */
class Pen {
  /** @param {uPlot} chart */
  constructor(chart) {
    this.chart = chart;
    this.labelRows = [-Infinity, -Infinity]; // where each one is free from
  }

  /** @param {number} x */
  left(x) {
    return this.chart.valToPos(x, "x", true) / uPlot.pxRatio;
  }

  /** @param {number} y */
  top(y) {
    return this.chart.valToPos(y, "y", true) / uPlot.pxRatio;
  }

  /**
   * @param {string} tone
   * @param {(context: CanvasRenderingContext2D, box: DOMRect) => void} draw
   */
  paint(tone, draw) {
    const { ctx, bbox } = this.chart;
    const ratio = uPlot.pxRatio;
    ctx.save();
    ctx.scale(ratio, ratio);
    ctx.fillStyle = ctx.strokeStyle = colour(tone);
    ctx.lineWidth = 1.5;
    ctx.setLineDash([]);
    ctx.font = `600 ${chartFont}`;
    ctx.textBaseline = "middle";
    ctx.beginPath();
    draw(ctx, new DOMRect(bbox.left / ratio, bbox.top / ratio, bbox.width / ratio, bbox.height / ratio));
    ctx.restore();
  }

  /**
   * One run: a ring before a change, and a full diamond after it.
   * @param {number} x
   * @param {number} y
   * @param {string} tone
   * @param {boolean} after
   */
  run(x, y, tone, after) {
    const [left, top] = [this.left(x), this.top(y)];
    this.paint(tone, (context) => {
      context.globalAlpha = 0.8;
      context.translate(left, top);
      context.rotate(Math.PI / 4);
      if (after) return context.fillRect(-3.2, -3.2, 6.4, 6.4);
      context.arc(0, 0, 3.2, 0, 2 * Math.PI);
      context.stroke();
    });
  }

  /**
   * A median, with its value beside it.
   * @param {number} from
   * @param {number} to
   * @param {number} y
   */
  level(from, to, y) {
    this.paint("text", (context) => {
      context.moveTo(this.left(from), this.top(y));
      context.lineTo(this.left(to), this.top(y));
      context.stroke();
      context.textAlign = "left";
      context.fillText(formatNumber(y), this.left(to) + 5, this.top(y));
    });
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {string} tone
   */
  shade(from, to, tone) {
    this.paint(tone, (context, box) => {
      context.globalAlpha = 0.12;
      context.fillRect(this.left(from), box.top, this.left(to) - this.left(from), box.height);
    });
  }

  /**
   * An upright line. Draw them from left to right: a label for which no row has room is left out.
   * @param {number} x
   * @param {string} label
   * @param {string} tone
   * @param {number[]} dashes
   */
  rule(x, label, tone, dashes) {
    const left = this.left(x);
    this.paint(tone, (context, box) => {
      if (left < box.left || left > box.right) return;
      const width = context.measureText(label).width;
      const start = left + 5 + width < box.right + 20 ? left + 5 : left - 5 - width;
      const row = this.labelRows.findIndex((end) => end <= Math.min(left, start));
      const top = box.top + 16 * (row < 0 ? this.labelRows.length : row);
      context.setLineDash(dashes);
      context.moveTo(left, top);
      context.lineTo(left, box.bottom);
      context.stroke();
      if (row < 0) return;
      context.textAlign = "left";
      context.fillText(label, start, top + 7);
      this.labelRows[row] = start + width + 4;
    });
  }
}
