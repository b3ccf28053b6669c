//! The tools that Kiki knows by name.

/// Names that mean the tool however they are written.
pub const TOOLS: &str = "GitHub GitLab Bitbucket Git Jira Confluence Asana Trello Figma Miro \
    Docker Kubernetes Terraform Ansible Pulumi Jenkins CircleCI Buildkite ArgoCD AWS GCP Azure \
    Heroku Vercel Netlify Cloudflare Datadog Grafana Prometheus Sentry PagerDuty Splunk Kibana \
    Elasticsearch Postgres MySQL SQLite MongoDB Redis Kafka RabbitMQ BigQuery Redshift dbt \
    Airflow Tableau Looker Metabase Mixpanel Salesforce HubSpot Zendesk Shopify Airtable Python \
    Java Kotlin TypeScript JavaScript Golang PHP Django Laravel Vue Svelte GraphQL Tailwind \
    Storybook Webpack Vite npm pnpm Gradle Maven ESLint Clippy pytest Cypress Playwright Selenium \
    Xcode Firebase Supabase Nginx Jupyter pandas PyTorch TensorFlow D3 ggplot Plotly SQL Okta \
    Zapier Paperclip";

/// Names that are also plain words, and count only with their capital, in mid-sentence.
pub const CAPITALISED_TOOLS: &str = "Notion Linear Zoom Helm Vault Snowflake Spark Excel Stripe \
    Intercom Amplitude Rust Ruby Rails Swift React Angular Node Flutter Jest Cargo Sketch Postman";

pub const TOOL_ALIASES: [(&str, &str); 12] = [
    ("k8s", "Kubernetes"),
    ("kubectl", "Kubernetes"),
    ("postgresql", "Postgres"),
    ("mongo", "MongoDB"),
    ("nodejs", "Node"),
    ("d3js", "D3"),
    ("지라", "Jira"),
    ("노션", "Notion"),
    ("피그마", "Figma"),
    ("깃허브", "GitHub"),
    ("도커", "Docker"),
    ("쿠버네티스", "Kubernetes"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.split(' ').chain(CAPITALISED_TOOLS.split(' '))
}
