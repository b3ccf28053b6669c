# Kiki's Slack app. slack.md says what each scope is for.
display_information:
  name: Kiki
  description: Reports stuck work in Paperclip and asks for decisions on proposals.
features:
  bot_user:
    display_name: kiki
    always_online: false
oauth_config:
  scopes:
    bot:
      - channels:history
      - channels:read
      - chat:write
      - groups:history
      - groups:read
      - reactions:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - reaction_added
      - reaction_removed
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
