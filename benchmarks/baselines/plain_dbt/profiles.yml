baseline:
  target: duckdb
  outputs:
    duckdb: {type: duckdb, path: "{{ env_var('PLAIN_DB') }}", threads: 2}
