import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followChanges } from "./api/changes";
import { takeKey } from "./api/client";
import { queryClient } from "./api/queries";
import { preloadPicture } from "./picture";
import { nonce } from "./ui/nonce";
import "./styles.css";

// The menus' library adds a style element, and looks for its nonce here.
Object.assign(globalThis, { __webpack_nonce__: nonce });
takeKey();
followChanges();
// The first page does not wait for the code that draws charts, and then the first chart need not either.
setTimeout(preloadPicture, 1000);
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
