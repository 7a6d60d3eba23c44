# For the standalone project. A host project brings its own profile.
fairrank:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('FAIRRANK_DB', 'fairrank.duckdb') }}"
      schema: main
      threads: 2
      config_options:
        # BI drivers lag, and DuckDB 1.x can't open a file in the 2.0 format.
        storage_compatibility_version: v1.0.0
        # At connection time `none` selects DuckDB's default, 80% of memory. DuckDB 1.x can't parse a percentage.
        memory_limit: "{{ env_var('FAIRRANK_MEMORY_LIMIT', 'none') }}"
      settings:
        # Compressing text takes over a third of the time to load a CSV file, and doubles slow every mart down.
        # The database grows instead. Under config_options DuckDB ignores this one.
        disabled_compression_methods: fsst,dictionary,alp,alprd
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | as_number }}"
      user: "{{ env_var('PGUSER', 'postgres') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', 'postgres') }}"
      schema: "{{ env_var('FAIRRANK_SCHEMA', 'fairrank') }}"
      threads: 2
    spark:
      type: spark
      # Spark starts inside dbt, and finds its master, catalog and sizes in $SPARK_CONF_DIR/spark-defaults.conf.
      method: session
      host: localhost
      schema: "{{ env_var('FAIRRANK_SCHEMA', 'fairrank') }}"
      threads: 2
      server_side_parameters:
        spark.ui.enabled: "false"
