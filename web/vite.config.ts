import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const codemirror = /node_modules\/(@codemirror|@lezer|@marijn|style-mod|w3c-keyname|crelt)/;
// What only Vega needs. The canvas shares the other parts of d3, which therefore stay among the libraries.
const vega =
  /node_modules\/(vega(?!-lite)|d3-(?!(color|dispatch|drag|ease|interpolate|selection|timer|transition|zoom)\/)|delaunator|internmap|robust-predicates|topojson-client)/;

// The build is committed, so names never change, and the libraries lie apart from the code that does.
export default defineConfig({
  plugins: [react(), tailwind()],
  build: {
    license: { fileName: "assets/licenses.md" },
    modulePreload: { polyfill: false },
    rolldownOptions: {
      onLog: (level, log, show) => log.code === "MODULE_LEVEL_DIRECTIVE" || show(level, log),
      output: {
        entryFileNames: "assets/[name].js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        codeSplitting: {
          groups: [
            { name: "codemirror", test: codemirror },
            { name: "vega", test: vega, priority: -2 },
            { name: "vega-lite", test: /node_modules\/vega-lite/, priority: -3 },
            { name: "icons", test: /node_modules\/lucide-react/, priority: -1 },
            {
              name: "libraries",
              test: (id) => /node_modules\/(?!lucide-react|vega-lite).*js$/.test(id) && !codemirror.test(id) && !vega.test(id),
            },
          ],
        },
      },
    },
    chunkSizeWarningLimit: 800,
  },
});
