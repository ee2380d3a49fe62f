// A small web service for enrich.klaim, on this machine only: node atlas-server.mjs [PORT]
import { createServer } from 'node:http';

const countries = new Map([
  [`/cities/${encodeURIComponent('København')}`, 'Denmark'],
  ['/cities/Lisboa', 'Portugal'],
]);

const server = createServer((request, response) => {
  const country = countries.get(request.url);
  response.writeHead(country ? 200 : 404, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ country }));
});

server.listen(Number(process.argv[2] ?? 8765), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
