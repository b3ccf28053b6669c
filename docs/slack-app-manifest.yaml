# Kiki's Slack app.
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
      # Read replies, find a post whose answer was lost, and learn from history.
      - channels:history
      # List channels, and check that the bot is in one.
      - channels:read
      # Post and edit its own messages.
      - chat:write
      # As channels:history, in private channels. Drop it if you use none.
      - groups:history
      # As channels:read, in private channels. Drop it if you use none.
      - groups:read
      # Read decisions, acknowledgements and snoozes.
      - reactions:read
      # List people, and tell members from bots, guests and outsiders.
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - reaction_added
      - reaction_removed
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
