import { share } from "../../ui/format";
import { describe as chartTitle } from "../describe";
import { type Box, type Drawing, layer, type Sheet, within } from "../drawing";
import { header, margin } from "../header";
import { categoryNames } from "../names";
import { brief, numberOf, sum } from "../numbers";
import { seriesOf, shareTip } from "../series";
import { inkOn, named, texts, widthOf } from "../text";
import { run } from "../view";

type Node = { id: number; parent?: number; size?: number };

/** Tiles come out about this much wider than tall, which suits their text. */
const stretch = 1.6;

/** Gives a box for each node. There is no padding, so areas keep their true proportions. */
async function tiled(nodes: Node[], box: Box): Promise<Box[]> {
  const view = await run({
    data: [
      {
        name: "tiles",
        values: nodes,
        transform: [
          { type: "stratify", key: "id", parentKey: "parent" },
          { type: "treemap", field: "size", ratio: 1, size: [box.width / stretch, box.height] },
        ],
      },
    ],
  });
  const tiles: Record<"x0" | "x1" | "y0" | "y1", number>[] = view.data("tiles");
  view.finalize();
  return tiles.map(({ x0, x1, y0, y1 }) => ({
    x: box.x + x0 * stretch,
    y: box.y + y0,
    width: (x1 - x0) * stretch,
    height: y1 - y0,
  }));
}

export async function treemap(sheet: Sheet): Promise<Drawing> {
  const { chart, figure, theme, width, height } = sheet;
  const [names, series] = [categoryNames(figure), seriesOf(sheet)];
  const nested = figure.series.length > 0;
  const top = header(sheet, chartTitle(chart), nested ? series : []);
  const area = { x: margin, y: top.bottom - 2, width: width - 2 * margin, height: Math.max(20, height - top.bottom - 6) };
  const leaves = figure.points.map((point) => ({ point, size: numberOf(point.value) ?? 0 })).sort((a, b) => b.size - a.size);
  const whole = sum(leaves.map(({ size }) => size));
  const nodes = [
    ...names.map((_, id) => ({ id, parent: -1 })),
    ...leaves.map(({ point, size }, i) => ({ id: names.length + i, parent: point.category, size })),
    { id: -1 },
  ];
  const boxes = await tiled(nodes, area);
  const groups = boxes.slice(0, names.length);
  const tiles = leaves.map((leaf, i) => ({
    ...leaf,
    box: boxes[names.length + i] ?? area,
    fill: series[leaf.point.series]?.colour ?? theme.other,
  }));

  // A category's name lies over its largest tile, which is at its top left.
  const titles = groups.map(({ x, y, width, height }, i) => {
    const name = names[i];
    if (!name || width < 44 || height < 22) return undefined;
    const label = named(name, width - 16, theme, { fontWeight: 600 });
    const plate = { x: x + 3, y: y + 3, width: widthOf(String(label.text), theme, label) + 10, height: 17 };
    return { plate, label: { ...label, x: x + 8, y: y + 12 } };
  });
  const notes = tiles.map(({ point, size, box, fill }) => {
    const down = box.y - (groups[point.category]?.y ?? 0) < 20 ? 29 : 12;
    const text = [`${brief(size)} · ${share(size, whole)}`, share(size, whole)].find(
      (text) => widthOf(text, theme) <= box.width - 12,
    );
    return !!text && box.height >= down + 9 && { x: box.x + 8, y: box.y + down, text, fill: nested ? inkOn(fill) : theme.ink };
  });
  return {
    layers: [
      ...top.layers,
      layer(
        "rect",
        "tiles",
        tiles.map(({ box, fill }) => ({ ...box, fill })),
        { stroke: theme.page, strokeWidth: nested ? 0.5 : 2, fillOpacity: nested ? 1 : 0.3 },
      ),
      layer("rect", "groups", nested ? groups : [], { stroke: theme.page, strokeWidth: 3 }),
      layer("rect", "plates", nested ? titles.map((title) => title?.plate) : [], {
        fill: theme.page,
        fillOpacity: 0.9,
        cornerRadius: 3,
      }),
      texts(
        "names",
        titles.map((title) => title?.label),
        theme,
      ),
      texts("notes", notes, theme),
    ],
    probe(x, y) {
      const tile = tiles.find(({ box }) => within(box, x, y));
      return (
        tile && { ...shareTip(sheet, names[tile.point.category], tile.point, whole, series[tile.point.series]), ring: tile.box }
      );
    },
  };
}
