/** Thousands of dots, as the markers of a few unseen lines. An element for each dot would take most of a report's time. */
import * as Plot from "@observablehq/plot";
import { range } from "../../numeric/vector.ts";

const SVG = "http://www.w3.org/2000/svg";
/** A line has one colour. Colours take this many turns, so that none covers the others. */
const TURNS = 6;

/** Smaller and fainter as the dots get more crowded. Colours must be told apart, so those dots are bolder. */
function dotStyle(count: number, isColoured: boolean): { r: number; "fill-opacity": number } {
  const [r, opacity] = count > 1200 ? [1.5, 0.35] : count > 300 ? [1.9, 0.5] : [2.5, 0.7];
  return isColoured ? { r: r + 0.4, "fill-opacity": 0.85 } : { r, "fill-opacity": opacity };
}

export function dotsAt(x: Float64Array, y: Float64Array, colour: string | ((row: number) => string)): Plot.Markish {
  const isColoured = typeof colour !== "string";
  const rows = range(x.length);
  const marker: Plot.MarkerFunction = (fill, { document }) => {
    const element = (tag: string, attributes: object): Element => {
      const node = document.createElementNS(SVG, tag);
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      return node;
    };
    const holder = element("marker", { markerUnits: "userSpaceOnUse", overflow: "visible" });
    holder.append(element("circle", { fill, ...dotStyle(rows.length, isColoured) }));
    return holder as SVGMarkerElement;
  };
  const z = isColoured ? (i: number) => `${Math.floor((TURNS * i) / rows.length)}${colour(i)}` : undefined;
  return Plot.line(rows, { x, y, z, stroke: colour, strokeWidth: 0, marker, className: "dots" });
}
