<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>miniwal-recorder</artifactId>
  <description>Records what any program does to a directory, and cuts the power in the recording.</description>

  <properties>
    <miniwal.module>dev.miniwal.recorder</miniwal.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-simdisk</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
    </dependency>
  </dependencies>
</project>
