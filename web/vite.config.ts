import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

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
            { name: "codemirror", test: /node_modules\/(@codemirror|@lezer|@marijn|style-mod|w3c-keyname|crelt)/ },
            { name: "icons", test: /node_modules\/lucide-react/, priority: -1 },
            // A group takes what its modules import, unless an earlier group has it. So the first page never waits for Vega.
            { name: "libraries", test: /node_modules\/.*js$/, tags: ["$initial"] },
            { name: "vega", test: /node_modules\/vega(?!-lite)/ },
            { name: "vega-lite", test: /node_modules\/vega-lite/ },
          ],
        },
      },
    },
    chunkSizeWarningLimit: 800,
  },
});
