"""The API's requests and responses. They import no web framework or database, so the client shares them."""
