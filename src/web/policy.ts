/** The browser itself forbids the app to send data anywhere. */
export const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Unpacking a large workbook starts a worker from a blob.
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "img-src data:",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");
