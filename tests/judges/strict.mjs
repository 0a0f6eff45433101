// Reads { name: schema } from standard input, and writes { name: objection } for those that the SDK objects to.
import { text } from "node:stream/consumers";
import { toStrictJsonSchema } from "openai/lib/transform";

const objections = {};
for (const [name, schema] of Object.entries(JSON.parse(await text(process.stdin)))) {
  try {
    const strict = JSON.stringify(toStrictJsonSchema(schema));
    if (strict !== JSON.stringify(schema)) objections[name] = `changed to ${strict}`;
  } catch (error) {
    objections[name] = error.message;
  }
}
console.log(JSON.stringify(objections));
