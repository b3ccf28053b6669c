use crate::bindings::state::Host;
use crate::bindings::types::HostError;
use crate::scenario::Call;
use crate::world::{Answer, World};

impl Host for World {
    fn read(&mut self, key: String) -> Answer<Option<String>> {
        self.serve(Call::StateRead, &key, |world| {
            let document = world.store.get(&key).cloned();
            world.state_bytes += document.as_ref().map_or(0, String::len);
            Ok(document)
        })
    }

    fn write(&mut self, key: String, document: String) -> Answer<()> {
        if self.hold_save(&key, &document) {
            return Ok(Ok(()));
        }
        let answer = self.serve(Call::StateWrite, &key, |world| {
            if document.contains('\0') {
                return Err(HostError::Refused("unsupported Unicode escape sequence".into()));
            }
            world.state_bytes += document.len();
            world.store.insert(key.clone(), document);
            let stored = world.store.values().map(String::len).sum();
            world.most_stored = world.most_stored.max(stored);
            Ok(())
        })?;
        self.release_held().map(|()| answer)
    }
}
