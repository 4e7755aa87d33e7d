export { type CaptureResult, captureOutput } from "./capture-output.ts";
export { type MockFetchHandle, type MockRoute, mockFetch } from "./mock-fetch.ts";
