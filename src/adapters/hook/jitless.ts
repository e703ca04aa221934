import * as z from "zod";

// A schema that checks one value is not worth compiling. This must come before any schema is made.
z.config({ jitless: true });
