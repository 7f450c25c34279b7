name: Guards
uuid: 81fe7e42-f75c-4647-9e19-297c8c40e427
author: The puzzler project
license: cc0
validation: custom
