// This module cannot be imported, which must not stop a conversion.
import { nope } from "../../scripts/app.js";

nope();
