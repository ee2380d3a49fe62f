// The service of enrich.klaim. It gets the tuple as an array and returns the tuples to store.
export default async function lookUp([request, url, city]) {
  const response = await fetch(`${url}/cities/${encodeURIComponent(city)}`);
  if (response.status === 404) return [[request, null]];
  // Throwing fails the tuple, which is then replayed.
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const { country } = await response.json();
  return [[request, country]];
}
