// Calls every tool of `ulc mcp` with the official client, in the protocol revision given, and prints what it saw.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const era = process.argv[2];
const stateless = era >= "2026-07-28";
const client = new Client({ name: "test", version: "1" }, stateless ? { versionNegotiation: { mode: { pin: era } } } : {});
await client.connect(new StdioClientTransport({ command: "ulc", args: ["mcp", "--allow-write"], env: process.env }));

const call = (name, args) => client.callTool({ name, arguments: args });
const text = async (name, args) => (await call(name, args)).content[0].text;
await call("ledger_add", { type: "progress", text: `Written in ${era}` });
console.log(JSON.stringify({
  version: client.getNegotiatedProtocolVersion(),
  tools: (await client.listTools()).tools.length,
  reads: [
    await text("ledger_resume", {}),
    await text("ledger_recall", { query: "postgres" }),
    await text("ledger_list", {}),
    await text("ledger_show", { id: "0001-0001" }),
  ],
  badArguments: (await call("ledger_recall", {})).isError,
}));
await client.close();
