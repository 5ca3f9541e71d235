// Finds a cohort's drivers, or ranks genes from scores, in one Execute call and with nothing but the protos.
//
//     node rank.js URL MAF > drivers.tsv
//     node rank.js URL NETWORK SCORES LABELS [RECIPE.toml] > ranking.tsv

import { createReadStream, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [url, ...files] = process.argv.slice(2);
const [network, scores, labels, recipe] = files;
if (files.length !== 1 && !labels) {
  console.error("usage: node rank.js URL MAF\n       node rank.js URL NETWORK SCORES LABELS [RECIPE.toml]");
  process.exit(2);
}
const [inputs, wanted] = labels ? [{ network, scores, labels }, "ranking.tsv"] : [{ maf: files[0] }, "drivers.tsv"];

const protos = process.env.ONCOPROP_PROTO ?? fileURLToPath(new URL("../../proto", import.meta.url));
const definition = loadSync("oncoprop/v1/orchestrator.proto", { includeDirs: [protos], oneofs: true });
const { OrchestratorService } = grpc.loadPackageDefinition(definition).oncoprop.v1;
const credentials = url.startsWith("https://") ? grpc.credentials.createSsl() : grpc.credentials.createInsecure();
const client = new OrchestratorService(url.replace(/^https?:\/\//, ""), credentials);
const metadata = new grpc.Metadata();
if (process.env.ONCOPROP_TOKEN) metadata.set("authorization", `Bearer ${process.env.ONCOPROP_TOKEN}`);

async function* requests() {
  yield { spec: { rank: { recipe: recipe && { name: recipe, text: readFileSync(recipe, "utf8") } } } };
  for (const [role, name] of Object.entries(inputs)) {
    yield { file: { role, name } };
    for await (const data of createReadStream(name, { highWaterMark: 1 << 20 })) yield { data };
  }
}

async function receive(responses) {
  let stage, file;
  for await (const response of responses) {
    const now = response.run?.progress?.stage;
    if (now && now !== stage) console.error((stage = now));
    if (response.part === "file") file = response.file;
    if (response.part === "data" && file === wanted) process.stdout.write(response.data);
  }
}

const call = client.execute(metadata);
try {
  await Promise.all([pipeline(requests, call), receive(call)]);
} catch (error) {
  console.error(`error: ${error.details ?? error.message}`);
  process.exitCode = 1;
  call.cancel();
}
client.close();
