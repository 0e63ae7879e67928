// Prints the tools of the release whose dist folder is given, for `scripts/openclaw tools`.
import { Bundle } from "./bundle.mjs";
import { recordToolNames } from "./tools.mjs";

console.log(JSON.stringify(recordToolNames(new Bundle(process.argv[2]))));
