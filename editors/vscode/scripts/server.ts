import * as path from "node:path";

export const repository = path.resolve(__dirname, "../../..");

const program = process.platform === "win32" ? "shaderlens.exe" : "shaderlens";

/** The server that is packaged and tested. */
export const serverPath = path.resolve(repository, process.env.SHADERLENS_BIN ?? `target/release/${program}`);

export const bundledPath = path.join("dist/server", program);
