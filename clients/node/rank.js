// Ranks genes in one Execute call, with nothing but the protos, and prints ranking.tsv.
//
//     node rank.js URL NETWORK SCORES LABELS [RECIPE.toml] > ranking.tsv

import { createReadStream, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [url, network, scores, labels, recipe] = process.argv.slice(2);
if (!labels) {
  console.error("usage: node rank.js URL NETWORK SCORES LABELS [RECIPE.toml]");
  process.exit(2);
}

const protos = process.env.ONCOPROP_PROTO ?? fileURLToPath(new URL("../../proto", import.meta.url));
const definition = loadSync("oncoprop/v1/orchestrator.proto", { includeDirs: [protos], oneofs: true });
const { OrchestratorService } = grpc.loadPackageDefinition(definition).oncoprop.v1;
const credentials = url.startsWith("https://") ? grpc.credentials.createSsl() : grpc.credentials.createInsecure();
const client = new OrchestratorService(url.replace(/^https?:\/\//, ""), credentials);
const metadata = new grpc.Metadata();
if (process.env.ONCOPROP_TOKEN) metadata.set("authorization", `Bearer ${process.env.ONCOPROP_TOKEN}`);

async function* requests() {
  yield { spec: { rank: { recipe: recipe && { name: recipe, text: readFileSync(recipe, "utf8") } } } };
  for (const [role, name] of Object.entries({ network, scores, labels })) {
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
    if (response.part === "data" && file === "ranking.tsv") process.stdout.write(response.data);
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
