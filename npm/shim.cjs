#!/usr/bin/env node
// The `skillz` of the published package, until postinstall.cjs puts the binary in its place.
const { fail, launch } = require("./launch.cjs");
const { binary, problem } = require("./platform.cjs").findBinary();

if (binary) launch(binary);
else fail(problem);
