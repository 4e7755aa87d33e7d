// The tasks need uv too.
import "./python.prepare.ts";
