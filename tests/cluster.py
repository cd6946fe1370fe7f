"""One site as several processes, each with a data folder of its own, as on several machines."""

from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.site_fixtures import Site, bucket_env


class Cluster:
    """A web process that leaves the queue alone, and two workers."""

    def __init__(self, folder, *, postgres, redis, minio, **env):
        self.database_url = postgres.new_database()
        env |= bucket_env(minio.new_bucket()) | {
            "VENUS_DATABASE_URL": self.database_url,
            "VENUS_REDIS_URL": redis.url,
            "VENUS_SECRET_KEY": "only for tests " * 4,
        }
        self.sites = []
        for name in ("web", "first", "second"):
            (folder / name).mkdir()
            self.sites.append(Site(folder / name, **env))
        self.web, *self.workers = self.sites

    def __enter__(self):
        """All at once, on a database that is not yet migrated."""
        try:
            with ThreadPoolExecutor() as threads:
                starting = [threads.submit(worker.start_worker) for worker in self.workers]
                self.start_web()
                for started in starting:
                    started.result()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for site in self.sites:
            site.kill()

    def start_web(self):
        self.web.start("--no-worker")

    @property
    def log(self):
        return "".join(site.log for site in self.sites)

    def sql(self, query):
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None
