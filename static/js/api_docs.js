const reference = document.getElementById("reference");
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: -1 });

// For screen readers: Swagger UI skips a level of headings, and leaves its own head outside any landmark.
new MutationObserver(() => {
  reference.querySelectorAll("h3.opblock-tag").forEach((heading) => heading.setAttribute("aria-level", 2));
  reference.querySelector(".information-container section")?.setAttribute("aria-label", "About");
  reference.querySelector(".scheme-container section")?.setAttribute("aria-label", "Authorization");
}).observe(reference, { childList: true, subtree: true });
