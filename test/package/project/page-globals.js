// Enough of a page for Vite's preloading code, so that Node can run the bundle.
import { parseHTML } from "linkedom/worker";

globalThis.document = parseHTML("<html><head></head></html>").document;
document.createElement("link").constructor.prototype.relList = { supports: () => true };
