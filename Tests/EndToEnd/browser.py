"""Debian's Chromium, headless."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["headless", "disable-dev-shm-usage", "no-proxy-server", "disable-background-networking"]
        # No name resolves, so that neither a page nor the browser itself can reach another host.
        flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "hide-scrollbars"]
        # Its sandbox refuses to run as root.
        for flag in flags + (["no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def emulate(self, width=1200, height=800, scheme="light"):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    def each(self, selector, member="innerText"):
        """That member of each element, read at one moment, as the page may update itself."""
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element[arguments[1]])"
        return self.execute_script(script, selector, member)

    def complaints(self):
        """What has gone to the console since the last call, which includes all that the policy refused."""
        return [entry["message"] for entry in self.get_log("browser")]
