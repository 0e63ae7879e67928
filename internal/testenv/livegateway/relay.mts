// The first process of the Gateway's container, which has no network. It joins two loopback
// ports to Unix sockets that the test can reach, and ends the container when the test goes away.
import { once } from "node:events";
import net from "node:net";

const [gatewaySocket, gatewayPort, modelPort, modelSocket]: string[] = process.argv.slice(2);

function relay(from: net.ListenOptions, to: net.NetConnectOpts): Promise<unknown> {
  const server = net.createServer((near: net.Socket): void => {
    const far = net.connect(to);
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  return once(server.listen(from), "listening");
}

await relay({ path: gatewaySocket }, { host: "127.0.0.1", port: Number(gatewayPort) });
await relay({ host: "127.0.0.1", port: Number(modelPort) }, { path: modelSocket });
process.stdin.on("end", () => process.exit()).resume();
console.log("ready");
