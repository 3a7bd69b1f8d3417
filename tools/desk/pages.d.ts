// The pages' types for the API's answers. `.ci/run desk` generates them from openapi.yaml.
type Components = import('../../tests/desk/node_modules/.cache/desk-api.js').components;
type Api = Components['schemas'];
type Session = Components['responses']['Session']['content']['application/json'];

/** A page's address: `#/players/ID?from=...` has the id ID and the query `from=...`. */
type Route = { id: string; query: URLSearchParams };
