/** Sends `text` to a loopback port as it is, for what `fetch` will not send, and returns the status and the body. */
export async function rawRequest(port: number, text: string) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port });
  await connection.write(new TextEncoder().encode(text));
  const reply = await new Response(connection.readable).text();
  return { status: Number(reply.split(" ")[1]), body: reply.slice(reply.indexOf("\r\n\r\n") + 4) };
}
